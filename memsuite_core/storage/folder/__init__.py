"""The files of a store's folder: finding them, dividing them into entries, and writing them."""
