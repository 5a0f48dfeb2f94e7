add_library(mapwright_core INTERFACE)
target_link_libraries(mapwright_core INTERFACE mapwright_options Qt6::Core)
