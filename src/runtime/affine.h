// The matrices of entities and of bones.
#ifndef PRECAST_RUNTIME_AFFINE_H
#define PRECAST_RUNTIME_AFFINE_H

// The fourth row is 0, 0, 0, 1.
typedef struct pci_affine {
    double m[3][4];
} pci_affine;

#define PCI_IDENTITY ((pci_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

enum { PCI_TRANSFORM_NUMBERS = 10, PCI_SHEAR_NUMBERS = 3 };

// T x R x shear x S, from the numbers of a Transform and a Shear.
static inline pci_affine pci_affine_of(const double *n, const double *shear) {
    double x = n[3], y = n[4], z = n[5], w = n[6];
    double square = x * x + y * y + z * z + w * w;
    double s = square > 0 ? 2 / square : 0;
    double turn[3][3] = {{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                         {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                         {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}};
    pci_affine local;
    for (int row = 0; row < 3; row++) {
        const double *r = turn[row];
        local.m[row][0] = r[0] * n[7];
        local.m[row][1] = (r[0] * shear[0] + r[1]) * n[8];
        local.m[row][2] = (r[0] * shear[1] + r[1] * shear[2] + r[2]) * n[9];
        local.m[row][3] = n[row];
    }
    return local;
}

static inline pci_affine pci_affine_multiply(const pci_affine *a, const pci_affine *b) {
    pci_affine product;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            product.m[row][column] = a->m[row][0] * b->m[0][column] + a->m[row][1] * b->m[1][column] +
                                     a->m[row][2] * b->m[2][column] + (column == 3 ? a->m[row][3] : 0);
    return product;
}

static inline void pci_affine_store(const pci_affine *affine, float *matrix) {
    for (int i = 0; i < 16; i++)
        matrix[i] = i < 12 ? (float)affine->m[i / 4][i % 4] : (float)(i == 15);
}

#endif
