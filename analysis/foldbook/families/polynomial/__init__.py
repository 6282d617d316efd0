"""The polynomial: an accurate basis, and every degree from one QR decomposition."""
