"""Fits what the package ships. Nothing here is installed, or needed to run the product."""
