"""The portfolio that the sources describe: positions, prices and the measures that follow from them."""
