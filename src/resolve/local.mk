## What the linker and the loader share.
