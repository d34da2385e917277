// The page's only script, as the browser gets it. It unpacks timelines and filters the tests.

export const SCRIPT = `
async function unpack(placeholder) {
  const bytes = Uint8Array.from(atob(placeholder.dataset.packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  placeholder.outerHTML = await new Response(stream).text();
}

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(target);
    unpack(target);
  }
}, { rootMargin: '100% 0px' });

for (const placeholder of document.querySelectorAll('[data-packed]')) {
  placeholder.textContent = 'Timeline…';
  observer.observe(placeholder);
}

const filter = document.getElementById('filter');
const tests = [...document.querySelectorAll('.test')].map((element) => ({
  element,
  name: element.querySelector('.name').textContent.toLowerCase(),
}));

function applyFilter() {
  const words = filter.querySelector('[type=search]').value.toLowerCase().split(' ');
  const statuses = [...filter.querySelectorAll(':checked')].map((box) => box.value);
  for (const { element, name } of tests) {
    element.hidden = !statuses.includes(element.dataset.status) || !words.every((word) => name.includes(word));
  }
  const shown = tests.filter(({ element }) => !element.hidden);
  filter.querySelector('output').textContent = shown.length + ' of ' + tests.length;
}

if (filter) {
  filter.hidden = false;
  filter.addEventListener('input', applyFilter);
  // A browser may restore the filter's fields when it shows the page again.
  addEventListener('pageshow', applyFilter);
}
`;
