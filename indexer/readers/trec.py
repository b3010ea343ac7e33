"""TREC's SGML: the five collections of disks 4 and 5, and others in the same markup."""

KNOWN_TOTALS = {"CR": 27_922, "FBIS": 130_471, "FR94": 55_630, "FT": 210_158, "LATIMES": 131_896}
