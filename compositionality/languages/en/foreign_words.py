"""The function words by which a short phrase is known not to be English."""

from compositionality.text.tags import members

FOREIGN_FUNCTION_WORDS = members(
    """
    aber auf aus bei das dem der des ein eine einem einen einer für ich ihr im ins ist jemandem
    jemanden kein keine mit nach nicht sein sich sie über und unter vom von wie wir zu zum zur
    au aux avec c'est ce cette dans de du elle en est et être il je la le les ne nous pas qu'il que
    qui sa se ses sur un une vous
    al como del el es está las lo los muy para por su sus una unos
    che della di gli il non nel
    het een niet
    da não uma
    """
)
"""German, French, Spanish, Italian, Dutch and Portuguese. Everyday English words, such as "die",
"pour" and "son", are left out."""
