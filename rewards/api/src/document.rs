//! The OpenAPI document, put together as routes are added.

use axum::http::Method;
use kernel_http::problem::Problem;
use utoipa::{
    IntoParams, PartialSchema, ToSchema,
    openapi::{
        AllOfBuilder, Content, HttpMethod, InfoBuilder, KnownFormat, ObjectBuilder, OpenApi, Ref, RefOr, Required,
        ResponseBuilder, Schema, SchemaFormat, Type,
        path::{Operation, ParameterBuilder, ParameterIn},
        request_body::RequestBodyBuilder,
        security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme},
    },
};

use crate::access::{self, AnyOf};

pub const ROOT: &str = "/api/v1/rewards";
const JSON: &str = "application/json";

/// A route as it is declared.
pub struct Route {
    pub method: Method,
    /// Under [`ROOT`].
    pub path: String,
    /// With none, the route takes no token.
    pub any_of: AnyOf,
    operation: Operation,
    schemas: Vec<(String, RefOr<Schema>)>,
}

impl Route {
    pub fn new(method: Method, path: impl Into<String>, any_of: AnyOf, summary: &str) -> Self {
        let (path, mut operation): (String, _) = (path.into(), Operation::new());
        operation.summary = Some(summary.into());
        operation.tags = Some(path.split('/').take(1).map(Into::into).collect());
        operation.operation_id =
            Some(format!("{method} {path}").to_lowercase().replace(['{', '}'], "").replace([' ', '/', '-'], "_"));
        if !any_of.is_empty() {
            operation.description = Some(format!("Needs {}.", access::in_words(any_of)));
            operation.security = Some(vec![SecurityRequirement::new("bearer", [""; 0])]);
        }
        if path.contains("{id}") {
            let guid = ObjectBuilder::new()
                .schema_type(Type::String)
                .format(Some(SchemaFormat::KnownFormat(KnownFormat::Uuid)));
            let id = ParameterBuilder::new().name("id").parameter_in(ParameterIn::Path).required(Required::True);
            operation.parameters = Some(vec![id.schema(Some(guid)).build().into()]);
        }
        let mut route = Self { method, path, any_of, operation, schemas: Vec::new() };
        let problem = route.named::<Problem>();
        route.responding("default", "An error", ("application/problem+json", Some(problem.into())))
    }

    fn named<T: ToSchema>(&mut self) -> Ref {
        T::schemas(&mut self.schemas);
        self.schemas.push((T::name().into(), T::schema()));
        Ref::from_schema_name(T::name())
    }

    #[must_use]
    pub fn query<Q: IntoParams>(mut self) -> Self {
        let parameters = Q::into_params(|| Some(ParameterIn::Query)).into_iter().map(Into::into);
        self.operation.parameters.get_or_insert_default().extend(parameters);
        self
    }

    pub fn query_names(&self) -> Vec<String> {
        let name = |parameter: &RefOr<utoipa::openapi::path::Parameter>| match parameter {
            RefOr::T(it) if it.parameter_in == ParameterIn::Query => Some(it.name.clone()),
            RefOr::T(_) | RefOr::Ref(_) => None,
        };
        self.operation.parameters.iter().flatten().filter_map(name).collect()
    }

    #[must_use]
    pub fn body<A: ToSchema, B: ToSchema>(mut self) -> Self {
        let both = AllOfBuilder::new().item(self.named::<B>()).item(self.named::<A>());
        self.operation.request_body =
            Some(RequestBodyBuilder::new().content(JSON, Content::new(Some(both))).build().into());
        self
    }

    #[must_use]
    pub fn answer<T: ToSchema>(mut self, status: &str, description: &str) -> Self {
        let schema = self.named::<T>();
        self.responding(status, description, (JSON, Some(schema.into())))
    }

    #[must_use]
    pub fn page<T: ToSchema>(mut self) -> Self {
        let page = ObjectBuilder::new().property("items", self.named::<T>().to_array_builder()).required("items");
        let page = page.property("nextCursor", Option::<String>::schema()).required("nextCursor");
        self.query::<kernel_http::paging::PageQuery>().responding(
            "200",
            "A page, newest first",
            (JSON, Some(page.into())),
        )
    }

    #[must_use]
    pub fn responding(
        mut self,
        status: &str,
        description: &str,
        (kind, schema): (&str, Option<RefOr<Schema>>),
    ) -> Self {
        let response = ResponseBuilder::new().description(description).content(kind, Content::new(schema));
        self.operation.responses.responses.insert(status.into(), response.into());
        self
    }

    pub fn describe_in(self, document: &mut OpenApi) {
        let method = match self.method {
            Method::GET => HttpMethod::Get,
            Method::PUT => HttpMethod::Put,
            _ => HttpMethod::Post,
        };
        document.paths.add_path_operation(format!("{ROOT}/{}", self.path), vec![method], self.operation);
        document.components.get_or_insert_default().schemas.extend(self.schemas);
    }
}

pub fn empty() -> OpenApi {
    let about = "Who earns what on the PIN platform. Amounts are rubles, and percentages have at most four decimals; both are strings.";
    let info = InfoBuilder::new().title("Rewards").version(env!("CARGO_PKG_VERSION")).description(Some(about));
    let mut document = OpenApi::new(info.build(), utoipa::openapi::Paths::new());
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).bearer_format("JWT").build());
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    document
}
