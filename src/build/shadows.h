/*
 * A dependency file lists the files that were read, and not the places that were tried in vain. A
 * new file in such a place would be found first: it shadows the old one. So a product also depends
 * on which files exist under the same names in every folder that was searched.
 */
#ifndef APS_BUILD_SHADOWS_H
#define APS_BUILD_SHADOWS_H

#include "build/record.h"

/* The folders that this run has listed. Zeroed but for `contents`, it is empty. */
struct listings {
    struct contents *contents;
    struct aps_map folders, names;
    unsigned search; /* counts the calls */
};

/* Each file that one of the product's #include lines could mean, sorted. */
struct files rival_headers(struct listings *listings, const struct product *product,
                           struct aps_strings search_path);

/* Each library that one of the product's -l options could mean. */
struct files rival_libraries(struct contents *contents, const struct product *product,
                             struct aps_strings search_path);

bool is_precompiled_header(const char *path);

#endif
