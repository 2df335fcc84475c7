#pragma once

#include <backstep/table.hpp>

namespace backstep {

/// A Table whose pages can be written whole. A cache keeps a copy of the table that it was built from, and
/// catches up through the pages that the two do not share.
template <KeyedRecord R>
class PagedTable : public Table<R> {
public:
    using Table<R>::assign_page;
    using Table<R>::edit_page;
    using Table<R>::for_each_difference_in_page;
    using Table<R>::for_each_unshared_page;
    using Table<R>::replace_page;
    using Table<R>::share_page;
};

}  // namespace backstep
