/** How many of the nearest partners are found and shown. It stands alone so that the first screen need not load the search. */
export const PARTNERS = 6;
