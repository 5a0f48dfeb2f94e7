// Binds what every table target has: its table, the columns that it writes, and the SQL around the writes.
#pragma once

#include "core/engine/binder.h"
#include "core/nodes/shared/key_sequence.h"
#include "core/nodes/targets/table_image.h"
#include "core/values/projection.h"

namespace mw {

/// The last is for a target downstream that writes the same table.
enum TargetPort { OutPort, TablePort, RejectedPort, WholeTablePort };

std::vector<OutputSpec> targetOutputs();
/// connection and table.
SettingSpecs tableSettings();
SettingSpec sequenceSetting();
/// add_columns, pre_sql and post_sql.
SettingSpecs aroundSettings();

struct TargetPlan {
    /// Without its rows.
    TableChange change;
    /// The node's first input is the table's stored rows.
    bool readsStored = false;
    /// They come from a target upstream, and not straight from the database.
    bool followsWriter = false;
    std::vector<Type> storedTypes;
    Database* database = nullptr;
    ImagePlan image;
};

class TargetTable {
public:
    /// Looks the table up, and tells the outline of it.
    explicit TargetTable(Binder& binder);

    const Table& table() const { return table_; }
    /// It is not there, and no target upstream creates it.
    bool isNew() const { return isNew_; }

    /// The column of that name. A table that is new or may grow is given one for such values.
    std::optional<std::size_t> column(const Field& field, const std::string& setting);
    /// The pair's value as its column stores it. Adds the column to `columns`.
    std::optional<ColumnUse> map(const Pair& pair, const std::string& setting, std::vector<std::size_t>& columns);
    /// The column's values in the stored rows: null, if this load adds it.
    ColumnUse stored(std::size_t column) const;
    /// The setting `sequence`, which needs a generated key.
    std::optional<KeySequence> sequence(bool hasGeneratedKey);
    /// Has no effect on a table that is there.
    void createKey(const std::vector<std::size_t>& columns, bool mayBeNull);
    /// Puts the columns of a new table in this order, before any is mapped.
    void reserve(const std::vector<std::string>& names);

    /// `keys` order the port `table`, and `written` are the columns that an insert fills.
    TargetPlan finish(const std::vector<std::size_t>& keys, const std::vector<std::size_t>& written, bool comparesRows);

private:
    std::vector<Statement> statements(const std::string& setting);
    void readStored(TargetPlan& plan, bool comparesRows);
    void checkUnwritten(const std::vector<std::size_t>& written);

    Binder& binder_;
    Database& database_;
    Table table_;
    std::string identity_;
    std::optional<PortRef> upstreamRows_;
    bool isNew_ = false;
    /// How many columns it has before this load.
    std::size_t storedWidth_ = 0;
    std::vector<std::size_t> used_;
};

} // namespace mw
