// Each is kernel.h, compiled for one kind of processor. The build says which there are.
#pragma once

#include "texture/blocks/blocks.h"

BlockEncoder blocks_encode_plain;
BlockEncoder blocks_encode_sse2;
BlockEncoder blocks_encode_avx2;
