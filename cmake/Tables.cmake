# What tables need.
