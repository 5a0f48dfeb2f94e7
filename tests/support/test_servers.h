// Where the servers are that the script `servers` has started. Each function throws if there are none.
#pragma once

#include <string>

namespace mw::test {

/// Of "postgresql" or "mysql", on 127.0.0.1.
std::string serverPort(const std::string& driver);
/// Of the user `loader`. The superuser `admin` has none.
std::string loaderPassword();
/// The path of ca.pem, stranger.pem, client.pem, client.key or mysql.sock.
std::string serverFile(const std::string& name);

/// Of the Trino that the script `trino` has started: "port", "tls_port", or the "password" of the user `loader`.
std::string trinoFact(const std::string& name);
/// The path of its ca.pem or stranger.pem.
std::string trinoFile(const std::string& name);

} // namespace mw::test
