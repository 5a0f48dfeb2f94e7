// Stands in for libFuzzer: gives the target each file of a folder, once.
#include "tests/fuzz/fuzz.h"

#include <filesystem>
#include <fstream>
#include <vector>

int main(int count, char** arguments) {
    mw::require(count == 2 && !std::filesystem::is_empty(arguments[1]), "the argument is a folder of inputs");
    for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
        fmt::print(stderr, "{}\n", entry.path().string());
        std::ifstream file(entry.path(), std::ios::binary);
        const std::vector<std::uint8_t> input(std::istreambuf_iterator<char>(file), {});
        LLVMFuzzerTestOneInput(input.data(), input.size());
    }
}
