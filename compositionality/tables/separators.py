from compositionality.tables.sheets import find_separator as find_separator
