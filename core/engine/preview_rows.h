// The rows of a preview, kept for a grid. One thread may add while others read.
#pragma once

#include "core/values/flag.h"
#include "core/values/schema.h"

namespace mw {

class Batch;

class PreviewRows {
public:
    static constexpr std::size_t defaultLimit = 100'000;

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

    /// Keeps the first `limit` rows of each flag, so that a rare flag is found far down a long input.
    explicit PreviewRows(Schema schema, std::size_t limit = defaultLimit);
    ~PreviewRows();

    const Schema& schema() const;
    void add(const Batch& batch);

    /// The rows kept of one flag, or without one the port's first rows. It only ever grows.
    std::size_t size(std::optional<Flag> flag = {}) const;
    Row row(std::size_t index, std::optional<Flag> flag = {}) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace mw
