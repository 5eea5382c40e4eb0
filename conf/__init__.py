"""Default settings, shipped inside the package as `address_er.conf`."""
