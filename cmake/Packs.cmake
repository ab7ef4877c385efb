# What packs need.
