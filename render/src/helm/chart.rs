//! Where a chart is, and its files.

use std::path::{Path, PathBuf};

use crate::charts::Remote;
use crate::context::{Context, documents};
use crate::object::{Base, Field, Object, Values};
use crate::omission::Result;
use crate::repository::Repository;

/// The folder of a chart, in the repository or in the cache, or its archive.
pub(crate) enum Chart {
    Local(PathBuf),
    Pulled(PathBuf),
    Archive(Vec<u8>),
    /// One that a sketch has not pulled. Each of its files is an empty path.
    Unseen,
}

impl Chart {
    /// Whatever becomes of the release, the chart is now no bare one.
    pub(crate) fn local(context: &mut Context, folder: PathBuf) -> Self {
        context.used.insert(folder.join("Chart.yaml"));
        Self::Local(folder)
    }

    pub(crate) fn pull(context: &Context, remote: &Remote, asker: &Field) -> Result<Self> {
        if context.is_sketch() {
            return Ok(Self::Unseen);
        }
        let pulled = context.tools.charts.pull(remote);
        pulled
            .map(Self::Pulled)
            .map_err(|cause| asker.fault(format!("cannot get the chart {remote}: {cause}")))
    }

    /// Resolves the file that `field` names, from the chart's folder.
    pub(crate) fn file(&self, context: &Context, name: &str, field: &Field) -> Result<PathBuf> {
        match self {
            Self::Local(folder) => context.resolve(folder, name, field),
            Self::Pulled(folder) => Repository::at(folder.clone())
                .resolve(&folder.join(name))
                .map_err(|_| field.fault(format!("the chart has no file {name}"))),
            Self::Unseen => Ok(PathBuf::new()),
            Self::Archive(_) => Err(field.gap(format!("{name} is in an archive, which is not opened"))),
        }
    }

    /// Reads such a file of values.
    pub(crate) fn values(&self, context: &mut Context, name: &str, field: &Field) -> Result<Vec<Values>> {
        self.values_at(context, &self.file(context, name, field)?, field)
    }

    /// Reads a file of values. Nobody can edit one in a pulled chart, so its fields lead to `field`.
    pub(crate) fn values_at(&self, context: &mut Context, path: &Path, field: &Field) -> Result<Vec<Values>> {
        if path.as_os_str().is_empty() {
            return Ok(Vec::new());
        }
        if !matches!(self, Self::Pulled(folder) if path.starts_with(folder)) {
            return values_in(context, path, field);
        }
        let written = documents(&context.read(path, field)?)?.into_iter();
        Ok(written.map(|values| Values::whole(Object::new(values.value, Base::At(field.place())))).collect())
    }
}

pub(crate) fn values_in(context: &mut Context, path: &Path, field: &Field) -> Result<Vec<Values>> {
    Ok(documents(&context.read(path, field)?)?.into_iter().map(Values::whole).collect())
}
