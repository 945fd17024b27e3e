"""Writers for the formats that people read or take to other programs. Each is given a `Compendium`."""
