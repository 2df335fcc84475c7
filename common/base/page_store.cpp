

#include <backstep/detail/page_store.hpp>
#include <backstep/fields.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "base/page_pool.hpp"

namespace backstep::detail {

PageStore& PageStore::operator=(const PageStore& other) {
    if (this == &other) return *this;
    const std::size_t count = other.directories_.size();
    for (; directories_.size() > count; directories_.pop_back()) release(directories_.back());
    directories_.resize(count);
    // In a large world nearly all are the same already.
    constexpr std::size_t kBlock = 64;
    for (std::size_t first = 0; first < count; first += kBlock) {
        const std::size_t size = std::min(kBlock, count - first);
        if (std::ranges::equal(std::span(directories_).subspan(first, size),
                               std::span(other.directories_).subspan(first, size)))
            continue;
        for (std::size_t i = first; i < first + size; ++i) {
            Directory* wanted = other.directories_[i];
            if (directories_[i] == wanted) continue;
            if (wanted != nullptr) ++wanted->references;
            release(std::exchange(directories_[i], wanted));
        }
    }
    return *this;
}

PageStore& PageStore::operator=(PageStore&& other) noexcept {
    directories_.swap(other.directories_);
    return *this;
}

void PageStore::clear() {
    for (Directory* directory : directories_) release(directory);
    directories_.clear();
}

std::size_t PageStore::total_bytes() const {
    std::size_t total = 0;
    for (const Directory* directory : directories_)
        total += directory == nullptr ? 0 : directory->total_bytes;
    return total;
}

void PageStore::release(Page* page) {
    if (page != nullptr && --page->references == 0) page_pool::release(page, sizeof(Page) + page->size);
}

void PageStore::release(Directory* directory) {
    if (directory == nullptr || --directory->references != 0) return;
    for (Page* page : directory->pages) release(page);
    page_pool::release(directory, sizeof(Directory));
}

PageStore::Directory** PageStore::allocate_list(std::size_t count) {
    return static_cast<Directory**>(page_pool::allocate(count * sizeof(void*)));
}

void PageStore::release_list(Directory** list, std::size_t count) {
    page_pool::release(static_cast<void*>(list), count * sizeof(void*));
}

PageStore::Page*& PageStore::own_slot(std::uint32_t index, std::size_t new_size) {
    if (index >= page_limit()) directories_.resize(index / kDirectoryPages + 1);
    Directory*& directory = directories_[index / kDirectoryPages];
    if (directory == nullptr || directory->references > 1) {
        auto* copy = new (page_pool::allocate(sizeof(Directory))) Directory;
        if (directory != nullptr) {
            --directory->references;
            copy->total_bytes = directory->total_bytes;
            copy->pages = directory->pages;
            for (Page* page : copy->pages) {
                if (page != nullptr) ++page->references;
            }
        }
        directory = copy;
    }
    directory->hash = 0;
    directory->total_bytes += new_size - read(index).size();
    return directory->pages[index % kDirectoryPages];
}

std::span<std::byte> PageStore::own(std::uint32_t index, std::size_t size, bool keep_contents) {
    if (size == 0) {
        if (find(index) != nullptr) release(std::exchange(own_slot(index, 0), nullptr));
        return {};
    }
    Page*& page = own_slot(index, size);
    const bool reusable =
        page != nullptr && page->references == 1 &&
        page_pool::block_size(sizeof(Page) + page->size) == page_pool::block_size(sizeof(Page) + size);
    if (!reusable) {
        auto* fresh = new (page_pool::allocate(sizeof(Page) + size)) Page;
        if (keep_contents && page != nullptr) {
            std::memcpy(reinterpret_cast<std::byte*>(fresh + 1), page + 1,
                        std::min<std::size_t>(size, page->size));
        }
        release(std::exchange(page, fresh));
    }
    page->size = static_cast<std::uint32_t>(size);
    page->hash = 0;
    return {reinterpret_cast<std::byte*>(page + 1), size};
}

void PageStore::share(std::uint32_t index, const PageStore& source) {
    Page* wanted = source.find(index);
    if (wanted == find(index)) return;
    Page*& page = own_slot(index, source.read(index).size());
    if (wanted != nullptr) ++wanted->references;
    release(std::exchange(page, wanted));
}

std::uint64_t PageStore::fresh_page_hash(std::uint32_t index) const {
    return hash_chain(index, hash_bytes(read(index)));
}

std::uint64_t PageStore::hash(std::int64_t tick) const {
    const auto phase = static_cast<std::uint32_t>(static_cast<std::uint64_t>(tick) % kScrubTicks);
    for (std::uint32_t index = phase; index < page_limit(); index += kScrubTicks) {
        if (Page* page = find(index); page != nullptr) {
            page->hash = 0;
            directory_of(index)->hash = 0;
        }
    }
    // A sum, so that an empty directory counts as much as a missing one.
    std::uint64_t total = 0;
    for (std::uint32_t first = 0; first < page_limit(); first += kDirectoryPages) {
        Directory* directory = directory_of(first);
        if (directory == nullptr) continue;
        if (directory->hash == 0) {
            for (std::uint32_t i = 0; i < kDirectoryPages; ++i) {
                Page* page = directory->pages[i];
                if (page == nullptr) continue;
                if (page->hash == 0) page->hash = fresh_page_hash(first + i);
                directory->hash += page->hash;
            }
        }
        total += directory->hash;
    }
    return total;
}

}  // namespace backstep::detail
