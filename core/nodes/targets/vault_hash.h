// Hash keys and hashdiffs: the MD5 of values, put together exactly or as other vault tools do.
#pragma once

#include "core/job/setting_spec.h"
#include "core/nodes/shared/sql_values.h"

namespace mw {

enum class HashUse { Key, Hashdiff };

std::vector<Choice> hashChoices();
/// A column of text in lower-case hexadecimal; with `asBinary`, after \x. The rules loosen the parts first.
ColumnUse hashColumn(const std::string& name, const std::string& preset, HashUse use, const Projection& parts,
                     KeyRules rules, bool asBinary);
/// Of a column that `hashColumn` has made.
sql::Expr hashSql(Translation& node, const SqlRows& rows, const ColumnUse& hash, SqlRefusals& refusals);

} // namespace mw
