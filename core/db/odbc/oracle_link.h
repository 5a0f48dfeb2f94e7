// Oracle through ODBC, with numbers and times moved as text in formats that the link fixes.
#pragma once

#include "core/db/odbc/odbc_link.h"

namespace mw {

class OracleLink : public OdbcLink {
public:
    explicit OracleLink(std::unique_ptr<OdbcSession> opened);

    TableColumn columnOf(const OdbcColumn& described) const override;
    std::unique_ptr<Cursor> read(const Statement& query) override;

private:
    std::string markFor(const Parameter& value) const override;
    std::string spelt(std::string text, Type type) const override;
};

/// Stands for a bound value that is compared with the column or stored in it.
std::string oracleMark(const TableColumn& column);

} // namespace mw
