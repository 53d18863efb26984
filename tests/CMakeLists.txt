# Each folder mirrors a part of the product.
enable_language(CXX)
add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(optimizer)
