#include "core/exports/sql_script.h"

#include "core/base/text.h"
#include "core/engine/bind.h"
#include "core/exports/script/script_writer.h"
#include "core/sql/dialects/dialects.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

struct Offer {
    const sql::Dialect& dialect;
    std::unique_ptr<script::Client> (*client)(script::Context&);
};

std::vector<Offer> offers() {
    return {{sql::postgresql(), script::psql},
            {sql::trino(), script::trinoCli},
            {sql::oracle(), script::sqlplus},
            {sql::sqlServer(), script::sqlcmd}};
}

} // namespace

std::vector<Choice> scriptDialects() {
    std::vector<Choice> dialects;
    for (const Offer& offer : offers()) {
        dialects.push_back({offer.dialect.traits().name, offer.dialect.traits().title});
    }
    return dialects;
}

std::string sqlScript(const Request& request, std::string_view dialect) {
    std::vector<std::string> names;
    for (const Offer& offer : offers()) {
        if (names.emplace_back(offer.dialect.traits().name) != dialect) {
            continue;
        }
        Session session(request);
        const Plan plan = bindJob(session);
        if (const auto fault = std::ranges::find_if(plan.outline.faults, &Fault::isError);
            fault != plan.outline.faults.end()) {
            throw Failure(*fault);
        }
        script::Context context(session, plan, offer.dialect);
        return script::write(context, *offer.client(context));
    }
    failJob(fmt::format("There is no dialect {}. {}", quote(dialect), suggestion(dialect, names)));
}

} // namespace mw
