"""How far a sample is from a prototype within one block."""
