"""Characters to and from files, other campaigns and older editions."""
