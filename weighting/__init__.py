"""The SciPy pass: PPMI, neighbours and interpolation. Arrays in, arrays out."""
