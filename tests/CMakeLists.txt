# Each folder mirrors a part of the product.
enable_language(CXX)
add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(optimizer)
add_subdirectory(differential)
add_subdirectory(execution)
