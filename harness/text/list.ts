// Lists in results and findings.

/** JSON leaves out a key that is undefined, so an empty list takes no room there. */
export const unlessEmpty = <T>(list: T[] | undefined): T[] | undefined => (list?.length ? list : undefined);
