# What converters need.
