// The outcome of reading one piece of text as a value.
#pragma once

#include "core/values/value.h"

namespace mw {

struct Reading {
    Reading(Value read) : value(read) {}
    /// `why` finishes the sentence "the value ...".
    static Reading refused(const char* why) { return {why, false}; }
    /// The text has two meanings, and nothing says which.
    static Reading ambiguous(const char* why) { return {why, true}; }

    Value value;
    const char* fault = nullptr;
    bool isAmbiguous = false;

private:
    Reading(const char* why, bool twoMeanings) : fault(why), isAmbiguous(twoMeanings) {}
};

inline bool isDigit(char letter) {
    return static_cast<unsigned char>(letter - '0') <= 9;
}

} // namespace mw
