"""Export as Label Studio tasks, with the configuration that shows them."""

from annotator.formats import label_studio
from annotator.workflow.transfer.exporting.formats.base import ExtraFile, TableFormat

FORMAT = TableFormat(
    title="Label Studio tasks",
    file_name="tasks.json",
    starts=rb'\[\s*(\]|\{\s*"data")',
    write=label_studio.write_tasks,
    extra_files=(ExtraFile("the configuration", ".config.xml", rb"<View>", label_studio.write_configuration),),
    caveat=label_studio.caveat,
)
