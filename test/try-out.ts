const UNDO = new Error('Undo');

/** Runs all of some work's writes in one transaction and undoes it, which spares each of them a wait for the disk. */
export const tryOut = (db, work) =>
  db
    .write(async (tx) => {
      await work({ ...db, ...tx, write: (inner) => inner(tx) });
      throw UNDO;
    })
    .catch((error) => {
      if (error !== UNDO) throw error;
    });
