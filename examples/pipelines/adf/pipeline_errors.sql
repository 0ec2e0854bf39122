CREATE TABLE dbo.pipeline_errors (
    error_id int IDENTITY PRIMARY KEY,
    DataFactory_Name nvarchar(200) NOT NULL,
    Pipeline_Name nvarchar(260) NOT NULL,
    RunId nvarchar(36) NOT NULL,
    Source nvarchar(400) NULL,
    ErrorCode nvarchar(200) NULL,
    ErrorDescription nvarchar(max) NULL,
    ErrorLoggedTime datetime2 NOT NULL DEFAULT SYSUTCDATETIME()
);
GO

CREATE PROCEDURE dbo.log_pipeline_error
    @DataFactory_Name nvarchar(200),
    @Pipeline_Name nvarchar(260),
    @RunId nvarchar(36),
    @Source nvarchar(400),
    @ErrorCode nvarchar(200),
    @ErrorDescription nvarchar(max)
AS
INSERT dbo.pipeline_errors (DataFactory_Name, Pipeline_Name, RunId, Source, ErrorCode, ErrorDescription)
VALUES (@DataFactory_Name, @Pipeline_Name, @RunId, @Source, @ErrorCode, @ErrorDescription);
GO
