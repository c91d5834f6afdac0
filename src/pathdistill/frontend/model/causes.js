// What may have happened to the cells.

export const causeLabel = ({ cause, direction }) => `${cause} ${direction || "responded"}`;
export const calledCauses = (page) => (page.causes ?? []).filter(({ called }) => called);
