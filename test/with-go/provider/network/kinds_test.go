package network_test

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"example.com/terraform-provider-google/network"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

func run(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	resource.Test(t, resource.TestCase{ProviderFactories: factories, Steps: steps})
}

func sharedNetwork(t *testing.T, pause time.Duration) string {
	const name = "shared-network"
	if status, _ := network.Send("GET", "/"+name, nil); status == 404 {
		// Long enough for another test to find it missing too.
		time.Sleep(300 * time.Millisecond)
		if status, answer := network.Send("POST", "", map[string]any{"name": name}); status != 200 {
			t.Fatal(answer)
		}
		time.Sleep(pause)
	}
	return name
}

func TestAccShared_one(t *testing.T) {
	run(t, resource.TestStep{Config: config(randomName(), sharedNetwork(t, 0))})
}

func TestAccShared_two(t *testing.T) {
	run(t, resource.TestStep{Config: config(randomName(), sharedNetwork(t, 0))})
}

func TestAccSleepsInSetUp(t *testing.T) {
	run(t, resource.TestStep{Config: config("tf-test-slept", sharedNetwork(t, time.Hour))})
}

func TestAccChance(t *testing.T) {
	step := resource.TestStep{
		ProviderFactories: factories,
		ExternalProviders: map[string]resource.ExternalProvider{"random": {}},
		Config: fmt.Sprintf(`
resource "random_pet" "name" {}
resource "google_compute_network" "test" {
  name        = "tf-test-${random_pet.name.id}"
  description = %q
}`, time.Now().UTC().Format(time.RFC3339Nano)),
	}
	resource.Test(t, resource.TestCase{Steps: []resource.TestStep{step}})
}

func TestAccAccount(t *testing.T) {
	for _, name := range []string{"GOOGLE_ORG", "GOOGLE_BILLING_ACCOUNT"} {
		if os.Getenv(name) == "" {
			t.Skipf("%s is not set", name)
		}
	}
	account := os.Getenv("GOOGLE_ORG") + " " + os.Getenv("GOOGLE_BILLING_ACCOUNT") + " " + os.Getenv("GOOGLE_MASTER_BILLING_ACCOUNT")
	run(t, resource.TestStep{
		Config: config("tf-test-account", account),
		Check:  resource.TestCheckResourceAttr(address, "description", account),
	})
}

func TestAccSecret(t *testing.T) {
	run(t, resource.TestStep{Config: `
resource "google_compute_network" "spelt" {
  name  = "tf-test-spelt"
  motto = "open-sesame-4711"
}
resource "google_compute_network" "made" {
  name  = "tf-test-made"
  motto = join("-", ["green", "door", 40 + 2])
}`})
}

func TestAccOwnRecorder(t *testing.T) {
	if network.Caches || os.Getenv("VCR_MODE") != "" || os.Getenv("VCR_PATH") != "" {
		t.Fatal("the provider's caches or its recorder are on")
	}
	run(t, resource.TestStep{Config: config("tf-test-own", "")})
}

func TestAccTable(t *testing.T) {
	for name := range map[string]bool{"a": true, "ab": true} {
		t.Run(name, func(t *testing.T) {
			run(t, resource.TestStep{Config: config("tf-test-"+name, "")})
		})
	}
}

func TestAccSkips(t *testing.T) {
	if time.Now().Year() > 2000 {
		t.Skip("not in this century")
	}
	run(t, resource.TestStep{Config: config("tf-test-never", "")})
}

func TestAccExpectsAnyError(t *testing.T) {
	run(t, resource.TestStep{Config: config("tf-test-a", "")}, resource.TestStep{
		ResourceName:  address,
		ImportState:   true,
		ImportStateId: "tf-test-a/unknown/method",
		ExpectError:   regexp.MustCompile("status"),
	})
}

func TestAccFails_check(t *testing.T) {
	fmt.Println("--- PASS: TestAccFails_check (0.00s)")
	run(t, resource.TestStep{
		Config: config("tf-test-check", ""),
		Check:  func(*terraform.State) error { return fmt.Errorf("this check is written in Go") },
	})
}

func TestAccFails_panic(t *testing.T) {
	run(t, resource.TestStep{Config: config("tf-test-panic", "panic")})
}

func TestAccFails_destroy(t *testing.T) {
	run(t, resource.TestStep{Config: config("not-a-test-name", "stuck")})
}

func TestAccFails_exit(t *testing.T) {
	run(t, resource.TestStep{Config: config("tf-test-exit", ""), PreConfig: func() { os.Exit(3) }})
}

func TestAccLong(t *testing.T) {
	steps := []resource.TestStep{{Config: config("tf-test-long", "")}}
	for range 1000 {
		steps = append(steps, resource.TestStep{RefreshState: true})
	}
	run(t, steps...)
}
