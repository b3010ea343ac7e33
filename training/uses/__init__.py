"""Fits the model of uses: `python -m training.uses --gold FOLDER`."""
