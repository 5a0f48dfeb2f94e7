#include "core/nodes/terms/sql_call.h"
namespace mw {
SqlFunctions patternSql() {
    return {{"first group", [](const SqlCall& call) { return call.direct(); }}};
}
SqlFunctions formatSql() {
    return {};
}
} // namespace mw
