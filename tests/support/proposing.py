from annotator.features.cache import FeatureCache
from annotator.project import Project
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.indexing.scan import index


def with_siglip(folder, directory=None):
    """A project of sample photos that is indexed from their shipped SigLIP vectors, so that no encoder runs."""
    project = Project(folder, directory, create=True)
    seed_with_sample_vectors(FeatureCache(project.cache), ["siglip2"])
    index(project, ["siglip2"])
    project.settings.update(features=["siglip2"], is_set_up=True)
    return project
