"""The ESIM network, its training, and the Matcher that scores with it."""

DEVICES = ("auto", "cpu", "cuda")
