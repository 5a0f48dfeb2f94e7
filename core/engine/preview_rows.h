// The rows of a preview, kept for a grid in small pages, most of them on disk. One thread may add while others read.
#pragma once

#include "core/values/flag.h"
#include "core/values/schema.h"

namespace mw {

class Batch;

class PreviewRows {
public:
    struct Cell {
        /// In the output spelling; absent for null.
        std::optional<std::string> text;
        /// The row was compared with another value, which is `old`.
        bool changed = false;
        std::optional<std::string> old;
    };

    struct Row {
        /// Its place among all the port's rows, from 1.
        std::int64_t number = 0;
        std::optional<Flag> flag;
        std::vector<Cell> cells;
    };

    explicit PreviewRows(Schema schema);
    ~PreviewRows();

    const Schema& schema() const;
    std::optional<std::size_t> flagColumn() const;
    /// Like reading, it throws a Failure if the disk refuses.
    void add(const Batch& batch);

    /// The rows of one flag, or without one all. It only ever grows.
    std::size_t size(std::optional<Flag> flag = {}) const;
    Row row(std::size_t index, std::optional<Flag> flag = {}) const;
    /// Where that row lies among all, from 0.
    std::size_t position(std::size_t index, std::optional<Flag> flag) const;

    std::size_t pages() const;
    std::size_t bytes() const;
    Batch page(std::size_t page) const;
    /// The position of the page's first row. The page after the last starts at `size()`.
    std::size_t startOf(std::size_t page) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace mw
