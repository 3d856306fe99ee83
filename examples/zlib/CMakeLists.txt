cmake_minimum_required(VERSION 3.21)
project(zlib-acceptance C)

find_package(ZLIB REQUIRED)
find_package(Acceptance REQUIRED)

acceptance_add_features(zlib FEATURES features HANDLERS step_handlers LIBRARIES ZLIB::ZLIB)
