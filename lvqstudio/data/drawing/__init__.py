"""Painting synthetic leaves. Lengths are fractions of the picture, colours are sRGB in 0 to 1."""
