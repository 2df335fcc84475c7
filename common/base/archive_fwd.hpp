// Lets a header declare save and load without the compile time of cereal.
#pragma once

namespace backstep {
class Writer;
class Reader;
}  // namespace backstep
