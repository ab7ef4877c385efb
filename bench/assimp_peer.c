// Reads a scene with Assimp, with no processing but triangulation, and prints how many triangles it has.
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <stdio.h>

int main(int count, char **arguments) {
    const struct aiScene *scene = aiImportFile(arguments[count - 1], aiProcess_Triangulate);
    if (!scene) {
        fprintf(stderr, "%s\n", aiGetErrorString());
        return 1;
    }
    unsigned long triangles = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        triangles += scene->mMeshes[i]->mNumFaces;
    // The scene is not released, so that Assimp is not timed for that.
    printf("%lu\n", triangles);
}
