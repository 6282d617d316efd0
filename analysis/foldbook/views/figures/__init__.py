"""Figures. Each draws on the axes that it is given and returns its caption."""
