// Binds what every table target has: its table, the columns that it writes, and the SQL around the writes.
#pragma once

#include "core/engine/binder.h"
#include "core/nodes/shared/key_sequence.h"
#include "core/nodes/targets/table_image.h"
#include "core/values/projection.h"

#include <algorithm>

namespace mw {

/// The last is for a target downstream that writes the same table.
enum TargetPort { OutPort, TablePort, ChangesPort, RejectedPort, ComparedPort, WholeTablePort };

std::vector<OutputSpec> targetOutputs();
std::shared_ptr<const ColumnLimits> limitsOf(const TableColumn& column);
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
    /// Maps each, and adds its two sides to `input` and `storedSide`.
    void mapAll(const std::vector<Pair>& pairs, const std::string& setting, std::vector<std::size_t>& columns,
                Projection& input, Projection& storedSide);
    /// The column that the setting names, if it is given, which the load itself fills with whole numbers or booleans.
    std::optional<std::size_t> ownColumn(const std::string& setting, Kind kind, Projection& storedSide);
    bool isUsed(std::size_t column) const { return std::ranges::count(used_, column) > 0; }

    std::optional<std::size_t> timeColumn(const std::string& name, Type type, const std::string& setting);
    /// As `map`, for the time of the run.
    std::optional<ColumnUse> mapRunTime(const std::string& name, const std::string& setting,
                                        std::vector<std::size_t>& columns);
    /// In the output spelling of the column's type, or of `type` if that is not a time.
    std::string runTimeFor(std::size_t column, Type type) const;
    /// What has been mapped to that column, in a type of time; a fault if neither has one.
    ColumnUse asTime(ColumnUse use, std::size_t column, const std::string& setting);
    /// The other way: a time as the column stores it.
    ColumnUse inOwnType(ColumnUse time, std::size_t column) const;

    /// The column's values in the stored rows: null, if this load adds it.
    ColumnUse stored(std::size_t column) const;
    /// The setting `sequence`, which needs a generated key.
    std::optional<KeySequence> sequence(bool hasGeneratedKey);
    /// These two have no effect on a table that is there. A key may end with a time, which is never null.
    void createKey(std::vector<std::size_t> columns, bool mayBeNull, std::optional<std::size_t> time = {});
    void require(std::size_t column, bool isRequired);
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
