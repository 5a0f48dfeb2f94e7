// For what takes longer to free than a window may wait.
#pragma once

#include <QThreadPool>

#include <memory>

namespace mw {

/// Whichever thread lets go of it last, another deletes it.
template <class T>
std::shared_ptr<T> freedInBackground(std::unique_ptr<T> value) {
    return {value.release(), [](const T* old) {
                QThreadPool* pool = QThreadPool::globalInstance();
                if (!pool || !pool->tryStart([old] { delete old; })) {
                    delete old;
                }
            }};
}

} // namespace mw
